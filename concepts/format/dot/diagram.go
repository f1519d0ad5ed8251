package dot

import (
	"context"
	"fmt"

	"github.com/fallible/fallible/concepts"
	"github.com/fallible/fallible/concepts/dd"
)

// diagramClass marks the graphs that [Draw] makes.
const diagramClass = "diagram"

// Draw draws the reduced decision diagram of c, with a row for each variable. An
// edge is dashed for the value 0. It is a drawing only: [Read] takes no diagrams.
func Draw(ctx context.Context, d concepts.Assignments, c concepts.Concept) ([]byte, error) {
	diagram, err := dd.Reduce(ctx, c)
	if err != nil {
		return nil, err
	}
	text := []byte("digraph {\n  class=\"" + diagramClass + "\";\n")
	for id := range int32(concepts.FirstDecision) {
		if diagram.Root() >= concepts.FirstDecision || diagram.Root() == id {
			text = fmt.Appendf(text, "  n%d [label=%d, shape=box];\n", id, id)
		}
	}
	rows := make([][]byte, len(diagram.Order()))
	for id := diagram.Len() - 1; id >= concepts.FirstDecision; id-- {
		n, level := diagram.Node(id), diagram.Level(id)
		text = fmt.Appendf(text, "  n%d [label=<%s>];\n", id, entities(d.Names[n.Var]))
		text = fmt.Appendf(text, "  n%d -> n%d [style=dashed];\n  n%d -> n%d;\n", id, n.Next[0], id, n.Next[1])
		rows[level] = fmt.Appendf(rows[level], " n%d;", id)
	}
	for _, row := range rows {
		if row != nil {
			text = fmt.Appendf(text, "  {rank=same;%s}\n", row)
		}
	}
	return append(text, "}\n"...), nil
}
