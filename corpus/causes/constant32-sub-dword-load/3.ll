;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> flag -O0
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k11(ptr addrspace(1) %a0, ptr addrspace(6) %a145) {
entry:
  %v149 = load { i32, i40 }, ptr addrspace(6) %a145, align 8
  store { i32, i40 } %v149, ptr addrspace(1) %a0, align 16
  ret void
}
