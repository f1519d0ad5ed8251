package drawing

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/spatial/r2"
)

// A curve is a cubic Bézier curve: its start, two control points and its end.
type curve [4]r2.Vec

// at returns the point at a share t of the curve, by de Casteljau's construction.
func (c curve) at(t float64) r2.Vec {
	for n := len(c) - 1; n > 0; n-- {
		for i := range n {
			c[i] = between(c[i], c[i+1], t)
		}
	}
	return c[0]
}

// dots returns points along the curve, so close together that no label fits between two.
func (c curve) dots() (dots []r2.Vec) {
	const gap = 8
	n := math.Ceil((distance(c[0], c[1]) + distance(c[1], c[2]) + distance(c[2], c[3])) / gap)
	for i := range int(n) + 1 {
		dots = append(dots, c.at(float64(i)/n))
	}
	return dots
}

// crosses reports whether the straight lines between the ends of two curves cross.
func (c curve) crosses(d curve) bool {
	parts := func(c, d curve) bool { // the line through c's ends has those of d on either side
		line := r2.Sub(c[3], c[0])
		return r2.Cross(line, r2.Sub(d[0], c[0]))*r2.Cross(line, r2.Sub(d[3], c[0])) < 0
	}
	return parts(c, d) && parts(d, c)
}

func between(a, b r2.Vec, t float64) r2.Vec { return r2.Add(a, r2.Scale(t, r2.Sub(b, a))) }

func distance(a, b r2.Vec) float64 { return r2.Norm(r2.Sub(a, b)) }

func angle(v r2.Vec) float64 { return math.Atan2(v.Y, v.X) }

// toward returns the point at a distance from p, in the direction of an angle.
func toward(p r2.Vec, angle, distance float64) r2.Vec {
	return r2.Add(p, r2.Scale(distance, r2.Vec{X: math.Cos(angle), Y: math.Sin(angle)}))
}

func around(centre, half r2.Vec) r2.Box {
	return r2.Box{Min: r2.Sub(centre, half), Max: r2.Add(centre, half)}
}

func overlap(a, b r2.Box) bool {
	return a.Min.X < b.Max.X && b.Min.X < a.Max.X && a.Min.Y < b.Max.Y && b.Min.Y < a.Max.Y
}

func rounded(v r2.Vec) r2.Vec { return r2.Vec{X: math.Round(v.X), Y: math.Round(v.Y)} }

// pair returns a point as an SVG path has it.
func pair(v r2.Vec) string { return fmt.Sprintf("%.1f,%.1f ", v.X, v.Y) }
