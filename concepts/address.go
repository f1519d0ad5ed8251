package concepts

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
)

// MaxAddressPoints bounds Bits × Columns of [Addresses].
const MaxAddressPoints = 1<<16 - 1

// Addresses is the domain of Simon's PARITY-ADDRESSING (§4.2): address points
// a(i,j) for each bit i and column j, and data points d(β,j) for each address β
// and column j. With one column it is the domain of ADDRESSING (§4.1).
//
// In text, where counting starts at 1, these are "a3.2" and "d0101.2", or "a3"
// and "d0101" if there is one column. In code counting starts at 0.
type Addresses struct {
	Bits, Columns int
}

// AddressPoint returns a(bit, column).
func AddressPoint(bit, column int) Point {
	return Point([]byte{'a', byte(column >> 8), byte(column), byte(bit >> 8), byte(bit)})
}

// DataPoint returns d(address, column), where address is written in 0s and 1s.
func DataPoint(address string, column int) Point {
	return Point([]byte{'d', byte(column >> 8), byte(column)}) + Point(address)
}

// A Location is a point of [Addresses], taken apart.
type Location struct {
	Data    bool
	Column  int
	Bit     int    // of an address point
	Address string // of a data point
}

// Locate takes apart a point of [Addresses].
func Locate(p Point) Location {
	column := int(p[1])<<8 | int(p[2])
	if p[0] == 'd' {
		return Location{Data: true, Column: column, Address: string(p[3:])}
	}
	return Location{Column: column, Bit: int(p[3])<<8 | int(p[4])}
}

// Point returns the point at l, or says why the domain has none there.
func (d Addresses) Point(l Location) (Point, error) {
	switch {
	case l.Column < 0 || l.Column >= d.Columns:
		return "", fmt.Errorf("is in column %d, want 1 to %d", l.Column+1, d.Columns)
	case l.Data:
		return DataPoint(l.Address, l.Column), checkBits(l.Address, d.Bits)
	case l.Bit < 0 || l.Bit >= d.Bits:
		return "", fmt.Errorf("is address bit %d, want 1 to %d", l.Bit+1, d.Bits)
	}
	return AddressPoint(l.Bit, l.Column), nil
}

var errNoLocation = errors.New("is neither an address point such as a3.1 nor a data point such as d0101.1")

// Parse implements [Domain].
func (d Addresses) Parse(text string) (Point, error) {
	head, tail, dotted := strings.Cut(text, ".")
	if !dotted && d.Columns == 1 {
		tail = "1"
	}
	column, err := strconv.Atoi(tail)
	if err != nil {
		return "", errNoLocation
	}
	if address, ok := strings.CutPrefix(head, "d"); ok {
		return d.Point(Location{Data: true, Column: column - 1, Address: address})
	}
	digits, ok := strings.CutPrefix(head, "a")
	bit, err := strconv.Atoi(digits)
	if !ok || err != nil {
		return "", errNoLocation
	}
	return d.Point(Location{Column: column - 1, Bit: bit - 1})
}

// Format implements [Domain].
func (d Addresses) Format(p Point) string {
	l := Locate(p)
	text := "a" + strconv.Itoa(l.Bit+1)
	if l.Data {
		text = "d" + l.Address
	}
	if d.Columns > 1 {
		text += "." + strconv.Itoa(l.Column+1)
	}
	return text
}

// Check implements [Domain].
func (d Addresses) Check(p Point) error {
	if len(p) == 5 && p[0] == 'a' || len(p) >= 3 && p[0] == 'd' {
		_, err := d.Point(Locate(p))
		return err
	}
	return errNoLocation
}

// Admit implements [Domain]. Only members of the class are admitted.
func (d Addresses) Admit(c Concept) error {
	a, ok := c.(*Address)
	if !ok {
		return errors.New("is not an addressing concept")
	}
	if a.domain != d {
		return fmt.Errorf("is over %v, want %v", a.domain, d)
	}
	return nil
}

func (d Addresses) String() string {
	return count(d.Bits, "address bit") + " in " + count(d.Columns, "column")
}

// Draw implements [Domain]. Half of its points are address points.
func (d Addresses) Draw(r *rand.Rand) Point {
	if r.IntN(2) == 0 {
		return AddressPoint(r.IntN(d.Bits), r.IntN(d.Columns))
	}
	return DataPoint(drawBits(d.Bits, r), r.IntN(d.Columns))
}

func (d Addresses) classOf(Concept) Class {
	if d.Columns == 1 {
		return ClassAddressing
	}
	return ClassParityAddressing
}

// An Address is Simon's f(B,j): it maps a(i,j) to the matrix entry B[i,j], and
// exactly one data point to 1: the one in its column whose address is the
// parity of each row of B.
type Address struct {
	domain Addresses
	matrix string
	column int
	data   Point
	shape  Shape
}

// NewAddress returns f(B,column), where matrix is B row by row in 0s and 1s.
func NewAddress(d Addresses, matrix string, column int) (*Address, error) {
	if err := checkBits(matrix, d.Bits*d.Columns); err != nil {
		return nil, fmt.Errorf("the matrix of address bits: %w", err)
	}
	address := make([]byte, d.Bits)
	for i := range address {
		address[i] = Digit(strings.Count(matrix[i*d.Columns:][:d.Columns], "1")%2 == 1)
	}
	data, err := d.Point(Location{Data: true, Column: column, Address: string(address)})
	if err != nil {
		return nil, fmt.Errorf("the data point %w", err)
	}
	shape := Shape{Size: len(matrix), Digest: digest('a', column, []byte(matrix)), needs: needs{kinds: onAddresses}}
	return &Address{d, matrix, column, data, shape}, nil
}

// Matrix returns B row by row.
func (a *Address) Matrix() string { return a.matrix }

// Column returns the column of the true data point.
func (a *Address) Column() int { return a.column }

// Data returns the one data point at which a is true.
func (a *Address) Data() Point { return a.data }

// Eval implements [Concept].
func (a *Address) Eval(p Point) bool {
	if l := Locate(p); !l.Data {
		return a.matrix[l.Bit*a.domain.Columns+l.Column] == '1'
	}
	return p == a.data
}

// Shape implements [Concept].
func (a *Address) Shape() Shape { return a.shape }

func (*Address) monotone() bool { return false }
