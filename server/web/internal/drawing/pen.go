package drawing

import (
	"fmt"
	"math"
	"slices"
	"unicode/utf8"

	"gonum.org/v1/gonum/spatial/r2"
)

// Lengths, in the units of the picture, whose text is 13 high.
const (
	radius     = 17
	headLength = 9
	// letterWidth and lineHeight are those of monospaced text.
	letterWidth, lineHeight = 8, 15
	// column is the width that a page has for a picture. A wider one is shown smaller.
	column = 420
)

// What makes a picture unclear, in units of two arrows that cross.
const (
	// misleading is an arrow through a node, or a label over another or over a node.
	misleading = 6
	// sprawling is a picture that is larger by a column's width.
	sprawling = 2
	// struck is a label with an arrow through it.
	struck = 4
	// doubtful is a label so near to another arrow that it may be that one's.
	doubtful = 0.5
	// offCentre is a label that is not in its best place.
	offCentre = 0.1
)

// A pen draws one picture, and remembers what is taken.
type pen struct {
	circles []Circle
	arrows  []Arrow
	curves  []curve
	// ink has the dots of each curve, and boxes the nodes and then the labels.
	ink   [][]r2.Vec
	boxes []r2.Box
	// leaving has, for each node, the angles at which something leaves it.
	leaving [][]float64
	// crowding sums how much the labels cover.
	crowding float64
}

// sketch draws the arrows, and then puts each label where it covers least.
func sketch(nodes []Node, edges []Edge, layout []r2.Vec, spacing float64) *pen {
	p := &pen{leaving: make([][]float64, len(nodes)), curves: make([]curve, len(edges))}
	for i, n := range nodes {
		at := rounded(r2.Scale(spacing, layout[i]))
		p.circles, p.boxes = append(p.circles, Circle{Node: n, At: at}), append(p.boxes, around(at, r2.Vec{X: radius, Y: radius}))
	}
	for i, e := range edges {
		if e.From != e.To {
			p.curves[i] = p.arc(e, slices.ContainsFunc(edges, func(f Edge) bool { return f.From == e.To && f.To == e.From }))
		}
	}
	for i, e := range edges {
		if e.From == e.To {
			p.curves[i] = p.loop(e.From)
		}
	}
	p.curves = append(p.curves, p.entry())
	for _, c := range p.curves {
		p.ink = append(p.ink, c.dots())
	}
	for i, e := range edges {
		p.arrows = append(p.arrows, Arrow{Edge: e, Texts: p.label(e.Lines, p.beside(e, p.curves[i]), i)})
	}
	p.arrows = append(p.arrows, Arrow{})
	for i, n := range nodes {
		if n.Note != "" {
			p.circles[i].Texts = p.label([]string{n.Note}, p.about(i), noArrow)
		}
	}
	return p
}

// arc returns a straight arrow or, if another runs against it, one that bends to its left.
func (p *pen) arc(e Edge, opposed bool) curve {
	const bend = 14 // of the control points
	from, to := p.circles[e.From].At, p.circles[e.To].At
	first, second := between(from, to, 1.0/3), between(from, to, 2.0/3)
	if left := angle(r2.Sub(to, from)) - math.Pi/2; opposed {
		first, second = toward(first, left, bend), toward(second, left, bend)
	}
	out, in := angle(r2.Sub(first, from)), angle(r2.Sub(second, to))
	p.leaving[e.From], p.leaving[e.To] = append(p.leaving[e.From], out), append(p.leaving[e.To], in)
	return curve{toward(from, out, radius), first, second, toward(to, in, radius)}
}

func (p *pen) loop(node int) curve {
	const spread, reach = 0.5, 3.2 * radius // of the control points: a loop as large as its node
	at, out := p.circles[node].At, p.free(node)
	return curve{toward(at, out-spread, radius), toward(at, out-spread, reach), toward(at, out+spread, reach), toward(at, out+spread, radius)}
}

// entry returns the arrow into the start.
func (p *pen) entry() curve {
	at, from := p.circles[0].At, p.free(0)
	tail := toward(at, from, 2.5*radius)
	return curve{tail, tail, tail, toward(at, from, radius)}
}

// free takes, and returns, the angle in the middle of the widest gap around a node.
func (p *pen) free(node int) float64 {
	angles := slices.Sorted(slices.Values(p.leaving[node]))
	middle, widest := -math.Pi/2, 0.0
	for i, a := range angles {
		next := angles[0] + 2*math.Pi
		if i+1 < len(angles) {
			next = angles[i+1]
		}
		if next-a > widest {
			middle, widest = math.Remainder((a+next)/2, 2*math.Pi), next-a
		}
	}
	p.leaving[node] = append(p.leaving[node], middle)
	return middle
}

// A spot is a place for a label: next to a point, in a direction from it.
type spot struct {
	by        r2.Vec
	direction float64
}

// beside returns the spots for an arrow's label, the best first. Those of a bent
// arrow are all on its outer side, away from the one that runs against it.
func (p *pen) beside(e Edge, c curve) (spots []spot) {
	if e.From == e.To {
		out := angle(r2.Sub(c.at(0.5), p.circles[e.From].At))
		return []spot{{c.at(0.5), out}, {c.at(0.3), out - math.Pi/3}, {c.at(0.7), out + math.Pi/3}}
	}
	left := angle(r2.Sub(c[3], c[0])) - math.Pi/2
	straight := distance(c.at(0.5), between(c[0], c[3], 0.5)) < 1
	for _, t := range []float64{0.5, 0.35, 0.65, 0.2} {
		spots = append(spots, spot{c.at(t), left})
		if straight {
			spots = append(spots, spot{c.at(t), left + math.Pi})
		}
	}
	return spots
}

// about returns the spots around a node, from its widest gap on.
func (p *pen) about(node int) (spots []spot) {
	const sides = 8
	first := p.free(node)
	for i := range sides {
		direction := first + float64(i)*2*math.Pi/sides
		spots = append(spots, spot{toward(p.circles[node].At, direction, radius+3), direction})
	}
	return spots
}

// box returns that of a label at the spot. It touches the spot with a corner or, if
// the direction is nearly upright or level, with a side. It stays beyond the line
// through the spot that is square to the direction.
func (s spot) box(half r2.Vec) r2.Box {
	const margin, nearly = 3, 0.25
	sin, cos := math.Sincos(s.direction)
	lean := func(x float64) float64 { return max(-1, min(1, x/nearly)) }
	offset := r2.Vec{X: half.X * lean(cos), Y: half.Y * lean(sin)}
	short := half.X*math.Abs(cos) + half.Y*math.Abs(sin) - r2.Dot(offset, r2.Vec{X: cos, Y: sin})
	return around(toward(r2.Add(s.by, offset), s.direction, short+margin), half)
}

// noArrow owns a node's note.
const noArrow = -1

// label puts the text of an arrow at the spot where it covers least.
func (p *pen) label(lines []string, spots []spot, owner int) (texts []Text) {
	half := r2.Vec{Y: float64(lineHeight*len(lines)) / 2}
	for _, line := range lines {
		half.X = max(half.X, float64(letterWidth*utf8.RuneCountInString(line))/2)
	}
	var best r2.Box
	least := math.Inf(1)
	for i, s := range spots {
		box := s.box(half)
		if cost := p.covered(box, owner) + offCentre*float64(min(i, 1)); cost < least {
			best, least = box, cost
		}
	}
	p.boxes, p.crowding = append(p.boxes, best), p.crowding+least
	for i, line := range lines {
		texts = append(texts, Text{line, rounded(r2.Vec{X: best.Center().X, Y: best.Min.Y + (float64(i)+0.5)*lineHeight})})
	}
	return texts
}

// covered scores what a label in the box would cover.
func (p *pen) covered(box r2.Box, owner int) (score float64) {
	for _, other := range p.boxes {
		if overlap(box, other) {
			score += misleading
		}
	}
	const near = 9
	for arrow, dots := range p.ink {
		passes := func(by float64) bool {
			return slices.ContainsFunc(dots, func(dot r2.Vec) bool { return overlap(box, around(dot, r2.Vec{X: by, Y: by})) })
		}
		switch {
		case !passes(near):
		case passes(0):
			score += struck
		case arrow != owner:
			score += doubtful
		}
	}
	return score
}

// clutter scores the picture. Size counts too, or the widest spacing would always win.
func (p *pen) clutter() float64 {
	size := p.bounds().Size()
	score := p.crowding + sprawling*(size.X+size.Y)/column + 2*misleading*max(0, size.X/column-1)
	for i, c := range p.curves {
		for node, circle := range p.circles {
			grazes := func(dot r2.Vec) bool { return distance(dot, circle.At) < 1.8*radius }
			if e := p.arrows[i].Edge; node != e.From && node != e.To && slices.ContainsFunc(p.ink[i], grazes) {
				score += misleading
			}
		}
		for _, d := range p.curves[:i] {
			if c.crosses(d) {
				score++
			}
		}
	}
	return score
}

// bounds returns the box that holds the picture, with a margin.
func (p *pen) bounds() r2.Box {
	const margin = 6
	all := p.boxes[0]
	hold := func(v r2.Vec) {
		all.Min = r2.Vec{X: min(all.Min.X, v.X-margin), Y: min(all.Min.Y, v.Y-margin)}
		all.Max = r2.Vec{X: max(all.Max.X, v.X+margin), Y: max(all.Max.Y, v.Y+margin)}
	}
	for _, box := range p.boxes {
		hold(box.Min)
		hold(box.Max)
	}
	for _, dot := range slices.Concat(p.ink...) {
		hold(dot)
	}
	return all
}

// finish returns the picture with its paths written out.
func (p *pen) finish() *Drawing {
	const flare = 0.4 // half the angle of a head
	for i, c := range p.curves {
		tip, back := c[3], angle(r2.Sub(c[2], c[3]))
		p.arrows[i].Shaft = "M" + pair(c[0]) + "C" + pair(c[1]) + pair(c[2]) + pair(toward(tip, back, headLength/2))
		p.arrows[i].Head = "M" + pair(tip) + pair(toward(tip, back-flare, headLength)) + pair(toward(tip, back+flare, headLength)) + "Z"
	}
	box := p.bounds()
	return &Drawing{
		ViewBox: fmt.Sprintf("%.0f %.0f %.0f %.0f", box.Min.X, box.Min.Y, box.Size().X, box.Size().Y),
		Width:   int(box.Size().X), Wide: box.Size().X > 1.3*column, Circles: p.circles, Arrows: p.arrows,
	}
}
