;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k05(ptr addrspace(3) %v204) {
entry:
  store i64 8246322793526675518, ptr addrspace(3) %v204, align 4
  ret void
}
