package wire

import (
	"slices"
	"strings"

	"github.com/fallible/fallible/concepts"
	pb "github.com/fallible/fallible/proto/fallible/v1"
)

// EncodePoint returns the message for a point of the domain.
func EncodePoint(d concepts.Domain, p concepts.Point) *pb.Point {
	switch d.(type) {
	case concepts.Words:
		return encodeWords([]concepts.Point{p})[0]
	case concepts.Addresses:
		l := concepts.Locate(p)
		if l.Data {
			return &pb.Point{Kind: &pb.Point_Data{Data: &pb.DataPoint{Address: l.Address, Column: uint32(l.Column)}}}
		}
		return &pb.Point{Kind: &pb.Point_Address{Address: &pb.AddressPoint{Bit: uint32(l.Bit), Column: uint32(l.Column)}}}
	case concepts.Assignments:
		return &pb.Point{Kind: &pb.Point_Assignment{Assignment: string(p)}}
	}
	panic("wire: no domain")
}

// EncodePoints returns the messages for points of the domain.
func EncodePoints(d concepts.Domain, points []concepts.Point) []*pb.Point {
	if _, ok := d.(concepts.Words); ok {
		return encodeWords(points)
	}
	return each(points, func(p concepts.Point) *pb.Point { return EncodePoint(d, p) })
}

// encodeWords allocates for the whole batch at once, and not four times for each word.
func encodeWords(words []concepts.Point) []*pb.Point {
	parts := make([]struct {
		point pb.Point
		kind  pb.Point_Word
		word  pb.Word
	}, len(words))
	messages, letters := make([]*pb.Point, len(words)), make([]uint32, 0, concepts.Symbols(words))
	for i, w := range words {
		for _, a := range []byte(w) {
			letters = append(letters, uint32(a))
		}
		m := &parts[i]
		m.word.Letters, m.kind.Word, m.point.Kind = slices.Clip(letters[len(letters)-len(w):]), &m.word, &m.kind
		messages[i] = &m.point
	}
	return messages
}

// DecodePoint returns the point of the domain that m stands for.
func DecodePoint(d concepts.Domain, m *pb.Point) (concepts.Point, error) {
	var p concepts.Point
	var err error
	switch d := d.(type) {
	case concepts.Assignments:
		kind, ok := m.GetKind().(*pb.Point_Assignment)
		if !ok {
			return "", Errorf(BadPoint, "is not an assignment")
		}
		p, err = d.Parse(kind.Assignment)
	case concepts.Words:
		return decodeWord(d, m.GetWord())
	case concepts.Addresses:
		switch a, data := m.GetAddress(), m.GetData(); {
		case a != nil:
			p, err = d.Point(concepts.Location{Bit: int(a.GetBit()), Column: int(a.GetColumn())})
		case data != nil:
			p, err = d.Point(concepts.Location{Data: true, Address: data.GetAddress(), Column: int(data.GetColumn())})
		default:
			return "", Errorf(BadPoint, "is neither an address point nor a data point")
		}
	}
	if err != nil {
		return "", Errorf(BadPoint, "%v", err)
	}
	return p, nil
}

func decodeWord(d concepts.Words, m *pb.Word) (concepts.Point, error) {
	if m == nil {
		return "", Errorf(BadPoint, "is not a word")
	}
	var word strings.Builder
	word.Grow(len(m.GetLetters()))
	for i, a := range m.GetLetters() {
		if int(a) >= len(d.Letters) {
			return "", Errorf(BadPoint, "letter %d has index %d, want 0 to %d", i+1, a, len(d.Letters)-1)
		}
		word.WriteByte(byte(a))
	}
	return concepts.Point(word.String()), nil
}

// DecodePoints returns the points of the domain that the messages stand for.
func DecodePoints(d concepts.Domain, messages []*pb.Point) ([]concepts.Point, error) {
	points := make([]concepts.Point, len(messages))
	for i, m := range messages {
		var err error
		if points[i], err = DecodePoint(d, m); err != nil {
			return nil, at(err, "point %d", i+1)
		}
	}
	return points, nil
}

func each[S, T any](from []S, convert func(S) T) []T {
	to := make([]T, len(from))
	for i, x := range from {
		to[i] = convert(x)
	}
	return to
}
