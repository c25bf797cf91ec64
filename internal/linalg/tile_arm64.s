#include "textflag.h"

// ROW adds one element of A, in both lanes of a, times the eight of B in V0 to V3.
#define ROW(a, s0, s1, s2, s3) \
	VFMLA V0.D2, a.D2, s0.D2 \
	VFMLA V1.D2, a.D2, s1.D2 \
	VFMLA V2.D2, a.D2, s2.D2 \
	VFMLA V3.D2, a.D2, s3.D2

#define CLEAR(s0, s1, s2, s3) \
	VMOVI $0, s0.B16 \
	VMOVI $0, s1.B16 \
	VMOVI $0, s2.B16 \
	VMOVI $0, s3.B16

// func sumNEON(sums *tileSums, depth int, a *[4]*float64, aCol int, b *[2]*float64, bRow int)
TEXT ·sumNEON(SB), NOSPLIT, $0-48
	MOVD sums+0(FP), R0
	MOVD depth+8(FP), R1
	MOVD a+16(FP), R2
	LDP  16(R2), (R4, R5)
	LDP  (R2), (R2, R3)
	MOVD aCol+24(FP), R6
	LSL  $3, R6
	MOVD b+32(FP), R7
	LDP  (R7), (R7, R8)
	MOVD bRow+40(FP), R9
	LSL  $3, R9
	CLEAR(V16, V17, V18, V19)
	CLEAR(V20, V21, V22, V23)
	CLEAR(V24, V25, V26, V27)
	CLEAR(V28, V29, V30, V31)

step:
	VLD1.P  (R7)(R9), [V0.D2, V1.D2]
	VLD1.P  (R8)(R9), [V2.D2, V3.D2]
	VLD1R.P (R2)(R6), [V4.D2]
	VLD1R.P (R3)(R6), [V5.D2]
	VLD1R.P (R4)(R6), [V6.D2]
	VLD1R.P (R5)(R6), [V7.D2]
	ROW(V4, V16, V17, V18, V19)
	ROW(V5, V20, V21, V22, V23)
	ROW(V6, V24, V25, V26, V27)
	ROW(V7, V28, V29, V30, V31)
	SUBS    $1, R1
	BGT     step

	VST1.P [V16.D2, V17.D2, V18.D2, V19.D2], 64(R0)
	VST1.P [V20.D2, V21.D2, V22.D2, V23.D2], 64(R0)
	VST1.P [V24.D2, V25.D2, V26.D2, V27.D2], 64(R0)
	VST1   [V28.D2, V29.D2, V30.D2, V31.D2], (R0)
	RET
