# A contest for `fallible serve`. To change it while it runs, edit this file and
# run `fallible contest update` on it.
name: Exact learning

# Graded lessons are played from start to end; practice is always open. Each time
# has its zone: an offset, UTC, or a name such as Europe/Berlin.
start: START
end: END
# From this time until the end, the scoreboard stands still. Optional.
freeze: FREEZE

# Each attempt deals a team several new targets. Solving them comes first, and low
# costs second. A challenge may have a scoring of its own, and its own start and end.
scoring:
  thrift: 40%              # the share of the points that low costs earn
  steepness: 2             # twice par earns 68 points, par 80, and half of par 92
  counts: best             # or last: which of a team's attempts
  late: 0                  # for how long late work is accepted, such as 3d
  late_penalty: 0%         # what each day of that costs
  submissions_only: false  # if true, only `fallible contest grade` gives points

# What one team may use. These are the defaults.
limits:
  calls_per_second: 2000   # a quicker learner is made to wait
  open_lessons: 8          # practice lessons open at once
  lesson_megabytes: 16     # stored queries and hypotheses of one lesson
  practice_megabytes: 256  # beyond this, the oldest practice lessons are dropped
  eq_seconds: 5            # the work limit of one EQ, which is then "undecided"
  eq_share: 0.1            # the share of one processor for a team's EQs

