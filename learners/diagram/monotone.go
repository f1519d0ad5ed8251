package diagram

// push moves a word at which the edges from u are wrong as far towards its label as they
// stay so: a true one up, and a false one down. A monotone target keeps its value on the
// way, so that takes no query. Tests that are made of such words settle many others.
//
// If the nodes make x1&x2 and 1000 is true, then so is 1011.
func (t *tree) push(u *node, w word, label bool) word {
	pushed := []byte(t.domain.Fill(label))
	for ; !u.constant(); u = u.out[pushed[u.level()]&1].to {
		if w.Bit(u.level()) != label && u.out[bit(label)].to.eval(w) == label {
			pushed[u.level()] = w[u.level()]
		}
	}
	return word(pushed)
}

// audit looks at the first node whose edges have changed. Under a monotone target its low
// successor implies its high one. Where it does not, one of the two is wrong, and that
// is a counterexample for which the teacher has no search to make.
func (t *tree) audit() {
	u := t.unaudited[0]
	z := []byte(u.witness[0])
	if !t.exceeds(u.out[0].to, u.out[1].to, z) {
		t.unaudited = t.unaudited[1:]
		return
	}
	t.mend(&u.out[0], word(z))
	t.mend(&u.out[1], word(z))
}

// exceeds reports whether it finds a word at which a is true and b is false, and if so
// changes z into it. A pair that had none is never searched again, though edges below it
// may move. What is missed so is left to an equivalence query.
func (t *tree) exceeds(a, b *node, z []byte) bool {
	if a.id == 1 && b.id == 0 {
		return true
	}
	pair := [2]int32{a.id, b.id}
	if a == b || a.id == 0 || b.id == 1 || t.implied[pair] {
		return false
	}
	level := min(a.level(), b.level())
	for _, value := range []byte{z[level], z[level] ^ 1} {
		if t.exceeds(a.after(level, value), b.after(level, value), z) {
			z[level] = value
			return true
		}
	}
	t.implied[pair] = true
	return false
}

// after returns where u leads once a level, which is not below its own, has the value.
func (u *node) after(level int, value byte) *node {
	if u.level() > level {
		return u
	}
	return u.out[value&1].to
}
