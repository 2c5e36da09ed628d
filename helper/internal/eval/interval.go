package eval

import (
	"math"
	"math/rand/v2"
	"slices"
)

// errorRate is how often an interval may miss, and a test find a difference that is not there. z is its normal quantile.
const (
	errorRate = 0.05
	z         = 1.959964
)

// Interval is an estimate, with bounds that hold the true value 95 times in 100.
type Interval struct {
	Value float64 `json:"value"`
	Low   float64 `json:"low"`
	High  float64 `json:"high"`
}

// Share is a count out of a number of cases, and its rate.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
	Interval
}

// shareOf gives Wilson's score interval.
func shareOf(count, of int) Share {
	if of == 0 {
		return Share{Interval: Interval{High: 1}}
	}
	n := float64(of)
	p := float64(count) / n
	centre, spread := p+z*z/(2*n), z*math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	return Share{count, of, Interval{p, max(0, (centre-spread)/(1+z*z/n)), min(1, (centre+spread)/(1+z*z/n))}}
}

// meanOf gives the bootstrap-t interval, which allows for the few large values that costs and times have.
func meanOf(values []float64) Interval {
	const resamples = 999
	mean, stdErr := meanAndError(values)
	if stdErr == 0 {
		return Interval{mean, mean, mean}
	}
	random, sample := rand.New(rand.NewPCG(1, 1)), make([]float64, len(values))
	var ts []float64
	for range resamples {
		for i := range sample {
			sample[i] = values[random.IntN(len(values))]
		}
		if m, e := meanAndError(sample); e > 0 {
			ts = append(ts, (m-mean)/e)
		}
	}
	slices.Sort(ts)
	tail := int(errorRate / 2 * float64(len(ts)))
	return Interval{mean, max(slices.Min(values), mean-ts[len(ts)-1-tail]*stdErr), mean - ts[tail]*stdErr}
}

// meanAndError returns a mean and its standard error, which is zero for values that differ only by rounding.
func meanAndError(values []float64) (mean, stdErr float64) {
	n, squares := float64(len(values)), 0.0
	for _, v := range values {
		mean += v / n
	}
	for _, v := range values {
		squares += (v - mean) * (v - mean)
	}
	if squares <= 1e-18*mean*mean*n {
		return mean, 0
	}
	return mean, math.Sqrt(squares / (n - 1) / n)
}

// onlyIn counts the cases that are set in a and not in b.
func onlyIn(a, b []bool) (count int) {
	for i := range a {
		if a[i] && !b[i] {
			count++
		}
	}
	return count
}

// clearlyMore is the exact sign test of whether a is set more often than b, on the same cases. The error rate is
// divided among all the comparisons from which this one could have been picked.
func clearlyMore(a, b []bool, comparisons int) bool {
	wins, losses := onlyIn(a, b), onlyIn(b, a)
	n, chance := wins+losses, 0.0
	for k := wins; k <= n; k++ {
		chance += math.Exp(logChoose(n, k) - float64(n)*math.Ln2)
	}
	return chance*float64(max(1, comparisons)) <= errorRate
}

// clearlyHigher is Fisher's exact test of whether a's rate is higher than b's, on different cases.
func clearlyHigher(a, b Share) bool {
	total, chance := a.Count+b.Count, 0.0
	for k := a.Count; k <= min(a.Of, total); k++ {
		chance += math.Exp(logChoose(a.Of, k) + logChoose(b.Of, total-k) - logChoose(a.Of+b.Of, total))
	}
	return chance <= errorRate
}

// logChoose is the logarithm of the number of ways to choose k of n.
func logChoose(n, k int) float64 {
	logFactorial := func(n int) float64 {
		value, _ := math.Lgamma(float64(n + 1))
		return value
	}
	return logFactorial(n) - logFactorial(k) - logFactorial(n-k)
}
