package wire

import (
	"math"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// decisionSize is what a node of a diagram counts, with its two edges.
const decisionSize = 3

func encodeDiagram(d *concepts.Diagram) *pb.Diagram {
	m := &pb.Diagram{Order: each(d.Order(), func(v int) uint32 { return uint32(v + 1) }), Root: uint32(d.Root())}
	for id := int32(concepts.FirstDecision); id < d.Len(); id++ {
		m.Nodes = append(m.Nodes, encodeDecision(d.Node(id)))
	}
	return m
}

func encodeDiagramChange(e concepts.Edit) *pb.DiagramChange {
	m := &pb.DiagramChange{Nodes: make(map[uint32]*pb.Decision, len(e.Nodes)), Root: uint32(e.Root)}
	for id, n := range e.Nodes {
		m.Nodes[uint32(id)] = encodeDecision(n)
	}
	return m
}

func encodeDecision(n concepts.Decision) *pb.Decision {
	return &pb.Decision{Variable: uint32(n.Var + 1), Low: uint32(n.Next[0]), High: uint32(n.Next[1])}
}

// clamp keeps a number that is too large too large, so that it is refused.
func clamp(number uint32) int32 { return int32(min(number, math.MaxInt32)) }

func decodeDiagram(m *pb.Diagram) (concepts.Concept, error) {
	order := each(m.GetOrder(), func(number uint32) int { return int(clamp(number)) - 1 })
	return built(concepts.NewDiagram(order, each(m.GetNodes(), decodeDecision), clamp(m.GetRoot())))
}

func decodeDiagramChange(m *pb.DiagramChange) (nodes map[int32]concepts.Decision, root int32) {
	nodes = make(map[int32]concepts.Decision, len(m.GetNodes()))
	for id, n := range m.GetNodes() {
		nodes[clamp(id)] = decodeDecision(n)
	}
	return nodes, clamp(m.GetRoot())
}

func decodeDecision(m *pb.Decision) concepts.Decision {
	return concepts.Decision{Var: clamp(m.GetVariable()) - 1, Next: [2]int32{clamp(m.GetLow()), clamp(m.GetHigh())}}
}
