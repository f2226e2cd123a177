;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
;> launch @k30
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i32 0
target triple = "amdgcn-mesa-mesa3d"

@k30.lds23 = internal addrspace(2) global [260 x i64] undef, align 16

define amdgpu_kernel void @k30(i32 %v1) {
entry:
  %v34 = atomicrmw xchg ptr addrspace(2) @k30.lds23, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}
