// Package style holds the one style sheet of all pages.
package style

import _ "embed" // for Sheet

// Sheet is the CSS. A contest's pages link to it, and a replay contains it.
//
//go:embed style.css
var Sheet string
