package replay

import (
	"slices"
	"strconv"
	"strings"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/show"
	"github.com/fallible/fallible/server/web/internal/drawing"
)

const (
	// drawnStates and drawnArrows bound a machine that is drawn. More are a tangle.
	drawnStates, drawnArrows = 12, 40
	// drawnLetters and drawnLines bound the characters and lines that fit beside an arrow.
	drawnLetters, drawnLines = 20, 3
)

type picture = drawing.Drawing

// A stride is one step of a word through both machines. The first has no letter.
type stride struct {
	Letter             string
	Hypothesis, Target position
	Differs            bool
}

// A position is the state that a machine has reached, and what it says there.
type position struct{ State, Output string }

// machineSides shows both machines under their own numbering, with the way of the
// difference marked. It adds that way to the difference. Both h and diff may be nil.
func (l *Lesson) machineSides(d concepts.Words, h concepts.Concept, diff *difference) (ours, theirs side) {
	var word *concepts.Point
	if diff != nil {
		word = &diff.point
	}
	ours, ourWay := l.machineSide(d, h, word)
	theirs, theirWay := l.machineSide(d, l.Target, word)
	for i := range min(len(ourWay), len(theirWay)) {
		s := stride{Hypothesis: ourWay[i], Target: theirWay[i], Differs: ourWay[i].Output != theirWay[i].Output}
		if i > 0 {
			s.Letter = d.Format((*word)[i-1 : i])
		}
		diff.Walk = append(diff.Walk, s)
	}
	return ours, theirs
}

func (l *Lesson) machineSide(d concepts.Words, c concepts.Concept, word *concepts.Point) (s side, way []position) {
	if c == nil {
		return side{}, nil
	}
	m, asSent := c.(*concepts.Machine)
	if !asSent && c.Shape().Size > legible {
		return side{Heading: show.Kind(c)}, nil
	} else if !asSent {
		m = concepts.Automaton(c, len(d.Letters)).Minimal()
	}
	s = l.listed(m)
	var visited []int
	if word != nil {
		q := 0
		for i, output := range m.Trace(*word) {
			if i > 0 {
				q, _ = m.Step(q, int((*word)[i-1]))
			}
			visited, way = append(visited, q), append(way, position{strconv.Itoa(q), l.label(output)})
			if q < len(s.Lines) {
				s.Lines[q].Visited = true
			}
		}
	}
	s.Picture = draw(d, m, word, visited)
	if s.Picture != nil {
		s.Heading, s.Key = show.Kind(m), s.Heading
	}
	if !asSent {
		s.Heading += ". It was sent in another form, so the numbers are this page's"
	}
	return s, way
}

// draw returns the picture of the states that m can reach, or nil if they are too
// many. It marks the arrows that the word takes, through the visited states.
func draw(d concepts.Words, m *concepts.Machine, word *concepts.Point, visited []int) *picture {
	taken := map[[2]int]bool{} // by state and letter
	for i := 1; i < len(visited); i++ {
		taken[[2]int{visited[i-1], int((*word)[i-1])}] = true
	}
	var nodes []drawing.Node
	var edges []drawing.Edge
	states := []int{0} // of the nodes
	for from := 0; from < len(states); from++ {
		q := states[from]
		node := drawing.Node{Label: strconv.Itoa(q), Double: m.State(q).Accepting, Marked: len(visited) > 0 && q == visited[len(visited)-1]}
		if d.Kind == concepts.Moore {
			node.Note = show.Shorten(m.Output(q).String(), drawnLetters)
		}
		nodes = append(nodes, node)
		labels, marked := make([][]string, drawnStates), make([]bool, drawnStates)
		for a := range d.Letters {
			next, output := m.Step(q, a)
			if !slices.Contains(states, next) {
				states = append(states, next)
			}
			if len(states) > drawnStates {
				return nil
			}
			to, text := slices.Index(states, next), d.Format(concepts.Letter(a))
			if d.Kind == concepts.Mealy {
				text += "/" + output.String()
			}
			if taken[[2]int{q, a}] { // first, so that it is not cut off
				labels[to], marked[to] = slices.Insert(labels[to], 0, text), true
			} else {
				labels[to] = append(labels[to], text)
			}
		}
		for to, texts := range labels {
			if len(texts) > 0 {
				edges = append(edges, drawing.Edge{From: from, To: to, Lines: caption(texts), Title: strings.Join(texts, ", "), Marked: marked[to]})
			}
		}
	}
	if len(edges) > drawnArrows {
		return nil
	}
	return drawing.Draw(nodes, edges)
}

// caption returns the lines for an arrow that stands for several transitions: all
// if they fit, or else the first and the number of the others.
func caption(transitions []string) (lines []string) {
	const few = 8 // characters, as in "a,b,c,d"
	if joined := strings.Join(transitions, ","); len(joined) <= few {
		return []string{joined}
	}
	if len(transitions) > drawnLines {
		return []string{show.Shorten(transitions[0], drawnLetters) + show.Sprintf(" +%d", len(transitions)-1)}
	}
	for _, text := range transitions {
		lines = append(lines, show.Shorten(text, drawnLetters))
	}
	return lines
}
