// Checkout is a shop's test, with the features that its arguments name turned on.
// Some features break it, alone or together, and one of the bugs is a race:
//
//	go build ./docs/examples/checkout
//	fallible run --switches docs/examples/checkout/features.txt -- ./checkout
package main

import (
	"fmt"
	"os"
	"slices"
)

// All amounts are in cents. The order has three items and a coupon, and 20% tax.
const price, items, coupon, want = 1995, 3, 500, 6582

func on(feature string) bool { return slices.Contains(os.Args[1:], feature) }

func main() {
	if on("legacy-tax") && on("tax-service") {
		fmt.Println("legacy-tax and tax-service exclude each other")
		os.Exit(125) // this setting cannot be tested
	}
	if got := charge(adjust(subtotal())); got != want {
		fmt.Printf("charged %d cents, want %d\n", got, want)
		os.Exit(1)
	}
}

func subtotal() int {
	if on("cart-cache") && on("quick-add") && !on("cache-refresh") {
		return price // the cache was filled after the first item
	}
	return items * price
}

func adjust(cents int) int {
	discount := func(cents int) int { return cents - coupon }
	tax := func(cents int) int { return cents * 120 / 100 }
	if !on("async-coupons") || !on("tax-service") {
		return tax(discount(cents))
	}
	coupons, taxes := make(chan bool, 1), make(chan bool, 1)
	coupons <- true
	taxes <- true
	select { // whichever service replies first
	case <-coupons:
		return tax(discount(cents))
	case <-taxes:
		return discount(tax(cents))
	}
}

func charge(cents int) int {
	if on("instalments") {
		return cents / 4 * 4 // the remainder is lost
	}
	return cents
}
