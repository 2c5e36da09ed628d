package browser

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/draw"
	"image/png"
	"maps"
	"os"
	"slices"
	"testing"
)

// shrink stores a picture in 256 colours, which keeps the repository small.
func shrink(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	picture, err := png.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	small := image.NewPaletted(picture.Bounds(), paletteOf(picture))
	draw.Draw(small, small.Rect, picture, image.Point{}, draw.Src)
	var out bytes.Buffer
	if err := (&png.Encoder{CompressionLevel: png.BestCompression}).Encode(&out, small); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, out.Bytes(), 0o644); err != nil {
		t.Fatal(err)
	}
}

// paletteOf takes the commonest colours, leaving out the rare ones that are close to another.
func paletteOf(picture image.Image) (palette color.Palette) {
	counts := map[[3]uint8]int{}
	for y := range picture.Bounds().Dy() {
		for x := range picture.Bounds().Dx() {
			r, g, b, _ := picture.At(x, y).RGBA()
			counts[[3]uint8{uint8(r >> 8), uint8(g >> 8), uint8(b >> 8)}]++
		}
	}
	taken := map[[3]uint8]bool{}
	for _, c := range slices.SortedFunc(maps.Keys(counts), func(a, b [3]uint8) int {
		return cmp.Or(counts[b]-counts[a], slices.Compare(a[:], b[:]))
	}) {
		if near := [3]uint8{c[0] / 20, c[1] / 20, c[2] / 20}; len(palette) < 256 && (!taken[near] || len(palette) < 32) {
			taken[near], palette = true, append(palette, color.RGBA{c[0], c[1], c[2], 255})
		}
	}
	return palette
}
