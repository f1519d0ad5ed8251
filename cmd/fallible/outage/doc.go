// Package outage has only tests. They run real daemons and learners, and kill
// them, stop their database, fill their disk and open their old data.
package outage
