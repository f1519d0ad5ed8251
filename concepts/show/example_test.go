package show_test

import (
	"fmt"

	"github.com/fallible/fallible/concepts/format"
	"github.com/fallible/fallible/concepts/show"
)

func ExampleConcept() {
	domain, c, _ := format.Read("plant.txt", []byte("pump&valve | power"), "")
	l := show.Concept(domain, c, 100)
	fmt.Println(l.Heading)
	for i := range l.Len {
		fmt.Println(l.Line(i))
	}
	// Output:
	// 2 terms
	// power
	// pump&valve
}
