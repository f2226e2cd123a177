;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
target triple = "amdgcn-mesa-mesa3d"

@k13.lds2 = external addrspace(3) global [0 x i8], align 8

define amdgpu_kernel void @k13(ptr addrspace(1) %a0) {
entry:
  %v33 = load <8 x i64>, ptr addrspace(3) @k13.lds2, align 4
  store <8 x i64> %v33, ptr addrspace(1) %a0, align 64
  ret void
}
