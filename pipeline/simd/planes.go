package simd

// Plane is one value for each of Span columns.
type Plane = [Span]float32

// PlaneMin sets low to the least of the planes x in each column.
func PlaneMin(low *Plane, x []float32) {
	*low = Plane(x)
	active.planeMin(low[:], x[Span:])
}

// PlaneSub sets dst = x − by in every plane.
func PlaneSub(dst, x []float32, by *Plane) { active.planeSub(dst, x[:len(dst)], by[:]) }

// PlaneMul sets dst = x·by in every plane.
func PlaneMul(dst, x []float32, by *Plane) { active.planeMul(dst, x[:len(dst)], by[:]) }

// PlaneMulAdd adds x·by to dst in every plane.
func PlaneMulAdd(dst, x []float32, by *Plane) { active.planeMulAdd(dst, x[:len(dst)], by[:]) }

// PlaneDot returns Σ x·y·weight over all planes.
func PlaneDot(x, y []float32, weight *Plane) float64 {
	return float64(active.planeDot(x, y[:len(x)], weight[:]))
}

// Softmin sets each column of the planes dst to softmax(−x), and low to the column's least x. Meanwhile it
// brings as many numbers of ahead into the cache, which hides the wait for the next call's input.
func Softmin(dst, x []float32, low *Plane, ahead []float32) {
	x = x[:len(dst)]
	PlaneMin(low, x)
	active.planeSoftmin(dst, x, low[:], ahead)
}

// ArgMin sets dst to the number of the first plane with the least x in each column.
func ArgMin(dst *[Span]uint8, x []float32) { active.planeArgMin(dst[:], x, 1) }

// ArgMax is ArgMin for the greatest x.
func ArgMax(dst *[Span]uint8, x []float32) { active.planeArgMin(dst[:], x, -1) }

// OneHot sets each column of the planes dst to 1 in the plane that index names, and 0 elsewhere.
func OneHot(dst []float32, index *[Span]uint8) { active.planeOneHot(dst, index[:]) }

// Below sets dst[p] to 1 if plane p of x is below level in any column, and to 0 if not.
func Below(dst []uint8, x []float32, level *Plane) {
	active.planeBelow(dst, x[:len(dst)*Span], level[:])
}

// Project sets each column of dst to the point of the simplex nearest to y − g/scale. A further plane
// with y = 0 would get a share of it only where its g is below level.
func Project(dst, y, g []float32, scale, level *Plane) {
	active.planeProject(dst, y[:len(dst)], g[:len(dst)], scale[:], level[:])
}

// Convolve sets the plane at dst[p*dstStep] to Σ_t taps[t] · the plane at src[p*srcStep+t*tapStep],
// for each p below planes.
func Convolve(dst []float32, dstStep int, src []float32, srcStep, tapStep int, taps []float32, planes int) {
	_, _, _ = taps[0], dst[(planes-1)*dstStep+Span-1], src[(planes-1)*srcStep+(len(taps)-1)*tapStep+Span-1]
	active.convolve(dst, dstStep, src, srcStep, tapStep, taps, planes)
}
