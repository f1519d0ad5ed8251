package diagram

import (
	"math"
	"slices"
)

// order suggests an order of the variables, in which those that act together are close.
// The ones that spoil most pivots come first: a diagram is usually smaller if it reads a
// switch before what is switched. Variables that are not known to matter end it.
func (s *survey) order() order {
	known, others := s.relevant()
	a, spoilt := s.affinity(known)
	row := a.arrange()
	if lean(row, func(i int) float64 { return spoilt[i] }) > 0 {
		slices.Reverse(row)
	}
	var o order
	for _, i := range row {
		o = append(o, known[i])
	}
	return append(o, others...)
}

// crowding is how fast the weight of a spoiler falls with the number k of those that
// had the same effect in one sweep: as k^-crowding. The only one to have it is a close
// partner. With 0 a comparator's order is not found, and 0.5 to 1 did about as well.
const crowding = 0.75

// An affinity says for each two variables how much they act together.
type affinity [][]float64

// affinity returns that of the variables, by their index, and the weight of all that
// each has spoilt. Each variable has one unit to share among those whose pivots it
// spoils, so one that spoils everybody's is close to nobody.
func (s *survey) affinity(variables []int) (a affinity, spoilt []float64) {
	index := make([]int, len(s.visits))
	a, spoilt = make(affinity, len(variables)), make([]float64, len(variables))
	for i, v := range variables {
		index[v], a[i] = i, make([]float64, len(variables))
	}
	for _, w := range s.sweeps {
		for _, spoilers := range w.spoilers {
			weight := math.Pow(float64(len(spoilers)), -crowding)
			for _, u := range spoilers {
				a[index[u]][index[w.variable]] += weight
				spoilt[index[u]] += weight
			}
		}
	}
	share := func(i, j int) float64 {
		if a[i][j] == 0 {
			return 0
		}
		return a[i][j] / spoilt[i]
	}
	for i := range a {
		for j := range i {
			both := share(i, j) + share(j, i)
			a[i][j], a[j][i] = both, both
		}
	}
	return a, spoilt
}

// arrange puts the indices in a row, by average-linkage clustering: it keeps joining
// the two rows whose members have the highest mean affinity, each turned towards the other.
func (a affinity) arrange() []int {
	rows, mean := make([][]int, len(a)), make(affinity, len(a))
	for i := range a {
		rows[i], mean[i] = []int{i}, slices.Clone(a[i])
	}
	for range len(a) - 1 {
		x, y := mean.closest(rows)
		if lean(rows[x], a.towards(rows[y])) < 0 {
			slices.Reverse(rows[x])
		}
		if lean(rows[y], a.towards(rows[x])) > 0 {
			slices.Reverse(rows[y])
		}
		nx, ny := float64(len(rows[x])), float64(len(rows[y]))
		for k := range mean {
			joined := (nx*mean[x][k] + ny*mean[y][k]) / (nx + ny)
			mean[x][k], mean[k][x] = joined, joined
		}
		rows[x], rows[y] = append(rows[x], rows[y]...), nil
	}
	return rows[0]
}

// closest returns the two rows x < y that are left and have the highest affinity.
func (a affinity) closest(rows [][]int) (x, y int) {
	best := -1.0
	for j := range rows {
		for i := range j {
			if rows[i] != nil && rows[j] != nil && a[j][i] > best {
				x, y, best = i, j, a[j][i]
			}
		}
	}
	return x, y
}

// towards returns an index's affinity with a whole row.
func (a affinity) towards(row []int) func(int) float64 {
	return func(i int) (sum float64) {
		for _, j := range row {
			sum += a[i][j]
		}
		return sum
	}
}

// lean is positive if the weight of a row lies mostly in its second half.
func lean(row []int, weight func(int) float64) (moment float64) {
	for place, i := range row {
		moment += weight(i) * float64(2*place+1-len(row))
	}
	return moment
}
