package wire

import pb "github.com/fallible/fallible/proto/fallible/v1"

// size measures a hypothesis as Limits.hypothesis_size says, without allocating.
func size(m *pb.Hypothesis) int {
	return sum(m.GetDnf().GetTerms(), literalsSize) +
		sum(m.GetCnf().GetClauses(), literalsSize) +
		sum(m.GetCircuit().GetGates(), func(g *pb.Gate) int { return 1 + len(g.GetInputs()) }) +
		sum(m.GetAutomaton().GetStates(), stateSize) +
		sum(m.GetMealy().GetStates(), stateSize) +
		sum(m.GetMoore().GetStates(), stateSize) +
		len(m.GetDiagram().GetOrder()) + decisionSize*len(m.GetDiagram().GetNodes()) +
		len(m.GetAddressing().GetMatrix()) +
		sum(m.GetTree().GetNodes(), func(n *pb.Node) int { return 1 + size(n.GetLeaf()) })
}

func editSize(m *pb.Edit) int {
	total := 1 + len(m.GetPath()) + size(m.GetReplace()) + decisionSize*len(m.GetDiagram().GetNodes())
	for _, set := range []*pb.SetChange{m.GetTerms(), m.GetClauses()} {
		total += sum(set.GetAdd(), literalsSize) + sum(set.GetRemove(), literalsSize)
	}
	for _, s := range m.GetStates().GetStates() {
		total += stateSize(s)
	}
	return total
}

func literalsSize(m *pb.Literals) int { return 1 + len(m.GetLiterals()) }

func stateSize(m *pb.State) int { return 1 + max(len(m.GetNext()), len(m.GetOutputs())) }

func sum[T any](items []T, measure func(T) int) int {
	total := 0
	for _, item := range items {
		total += measure(item)
	}
	return total
}
