package diagram

import "slices"

const (
	// blockSize is how many bounds fit in a mask.
	blockSize = 64
	// maxBlocks bounds the time of a search that fails. With half as many, a diagram of
	// 15,000 nodes costs a third more queries and takes a fifth less time.
	maxBlocks = 512
)

// bounds holds labelled words of a monotone target. Each settles others: all above a true
// one are true, and all below a false one false.
//
// Invariant: no two settle a word in opposite ways.
type bounds struct {
	blocks []*block  // the oldest first
	latest [2]*block // by label
	// levels has, by value, the levels at which the word in hand has it. They fit in 16
	// bits, as concepts.MaxVariables does.
	levels [2][]uint16
}

// A block holds bounds of one label, each as one bit of its masks, and tries them all at once.
//
// Say that bit 0 is the true word 110, and bit 1 the true word 011. Then needs is 01, 11, 10 in
// binary. The word 110 has a 0 at the last level only. That rules out 10, and leaves bit 0.
type block struct {
	label bool
	size  int
	alive uint64
	needs []uint64 // by level: the bounds that have the label as their value there
}

// take makes w the word in hand.
func (b *bounds) take(w word) {
	zeros, ones := slices.Grow(b.levels[0][:0], len(w))[:len(w)], slices.Grow(b.levels[1][:0], len(w))[:len(w)]
	k := 0 // ones so far. Writing to both lists avoids a branch that cannot be predicted.
	for level := range len(w) {
		zeros[level-k], ones[k] = uint16(level), uint16(level)
		k += int(w[level] & 1)
	}
	b.levels = [2][]uint16{zeros[:len(w)-k], ones[:k]}
}

// settling returns the bounds of k that settle the word in hand.
func (b *bounds) settling(k *block) uint64 {
	left, needs, levels := k.alive, k.needs, b.levels[bit(!k.label)]
	for ; len(levels) >= 4 && left != 0; levels = levels[4:] {
		left &^= needs[levels[0]] | needs[levels[1]] | needs[levels[2]] | needs[levels[3]]
	}
	for i := 0; i < len(levels) && left != 0; i++ {
		left &^= needs[levels[i]]
	}
	return left
}

// find returns a block that settles w, or nil. It tries first the likely one, which may be nil.
func (b *bounds) find(w word, likely *block) *block {
	if len(b.blocks) == 0 {
		return nil
	}
	b.take(w)
	if likely != nil && b.settling(likely) != 0 {
		return likely
	}
	for _, k := range slices.Backward(b.blocks) {
		if b.settling(k) != 0 {
			return k
		}
	}
	return nil
}

// add takes in a word that no bound settles the other way.
func (b *bounds) add(w word, label bool) {
	k := b.latest[bit(label)]
	if k == nil || k.size == blockSize || k.alive == 0 {
		k = &block{label: label, needs: make([]uint64, len(w))}
		b.blocks, b.latest[bit(label)] = append(b.blocks, k), k
	}
	mask := uint64(1) << k.size
	k.size, k.alive = k.size+1, k.alive|mask
	for level := range len(w) {
		if w.Bit(level) == label {
			k.needs[level] |= mask
		}
	}
}

// overrule takes in a word, and drops the bounds that settle it the other way. It also
// drops the oldest blocks if there are too many.
func (b *bounds) overrule(w word, label bool) {
	for len(b.blocks) > maxBlocks {
		b.blocks[0].alive, b.blocks = 0, b.blocks[1:]
	}
	b.take(w)
	for _, k := range b.blocks {
		if k.label != label {
			k.alive &^= b.settling(k)
		}
	}
	b.add(w, label)
}
