package course

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // Windows and small images have no zones of their own
)

// TimeLayout writes a time so that [ParseTime] reads it.
const TimeLayout = "2006-01-02 15:04 -07:00"

var stamp = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)(?:T|\s+)(\d?\d:\d\d)(:\d\d(?:\.\d+)?)?\s*(.*)$`)

// ParseTime reads a date, a time of day and a zone, which is an offset, UTC, or a
// name such as Europe/Berlin. It refuses a time that the zone has twice or never.
func ParseTime(text string) (time.Time, error) {
	m := stamp.FindStringSubmatch(text)
	if m == nil || m[4] == "" {
		return time.Time{}, fmt.Errorf("%q is not a time with its zone, like 2030-05-17 14:00 +02:00 or 2030-05-17 14:00 Europe/Berlin", text)
	}
	zone, err := parseZone(m[4])
	if err != nil {
		return time.Time{}, err
	}
	if m[3] == "" {
		m[3] = ":00"
	}
	wall, err := time.Parse(time.DateTime, m[1]+" "+m[2]+m[3])
	if err != nil {
		return time.Time{}, fmt.Errorf("there is no such date or time of day as %q", text)
	}
	// Try the offsets in force on the days before and after.
	var found time.Time
	for _, days := range []int{-1, 1} {
		_, offset := wall.AddDate(0, 0, days).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := t.Zone(); actual != offset {
			continue
		} else if !found.IsZero() && !found.Equal(t) {
			return time.Time{}, fmt.Errorf("%s comes twice, as the clocks go back: write an offset such as %s for the zone", text, t.Format("-07:00"))
		}
		found = t
	}
	if found.IsZero() {
		return time.Time{}, fmt.Errorf("%s is skipped, as the clocks go forward", text)
	}
	return found, nil
}

func parseZone(text string) (*time.Location, error) {
	for _, layout := range []string{"Z07:00", "Z0700", "Z07", "UTC"} {
		if t, err := time.ParseInLocation(layout, text, time.UTC); err == nil {
			return t.Location(), nil
		}
	}
	if zone, err := time.LoadLocation(text); err == nil && strings.Contains(text, "/") {
		return zone, nil
	}
	return nil, fmt.Errorf("%q is not a time zone: write an offset such as -05:00, or a name such as America/New_York", text)
}

// Day is 24 hours, also when the clocks change.
const Day = 24 * time.Hour

var leadingDays = regexp.MustCompile(`^(\d{1,4}(?:\.\d+)?)d(.*)$`)

// ParseDuration is [time.ParseDuration] with days, as in 2d12h, and with no sign.
func ParseDuration(text string) (time.Duration, error) {
	days, rest := 0.0, strings.ReplaceAll(text, " ", "")
	if m := leadingDays.FindStringSubmatch(rest); m != nil {
		days, _ = strconv.ParseFloat(m[1], 64) // the pattern admits only numbers
		rest = cmp.Or(m[2], "0")
	}
	d, err := time.ParseDuration(rest)
	if err != nil || d < 0 || d > 9999*Day {
		return 0, fmt.Errorf("%q is not a duration like 30m, 12h or 3d", text)
	}
	return time.Duration(days*float64(Day)) + d, nil
}

// FormatDuration writes a duration, to the minute, so that [ParseDuration] reads it.
func FormatDuration(d time.Duration) (text string) {
	d = d.Round(time.Minute)
	for i, unit := range []time.Duration{Day, time.Hour, time.Minute} {
		if d >= unit {
			text += fmt.Sprintf("%d%c", d/unit, "dhm"[i])
		}
		d %= unit
	}
	return cmp.Or(text, "0")
}
