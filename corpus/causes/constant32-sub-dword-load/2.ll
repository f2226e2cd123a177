;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k06(ptr addrspace(1) %a0, ptr addrspace(6) %v34) {
entry:
  %v351 = load i32, ptr addrspace(6) %v34, align 1
  store i32 %v351, ptr addrspace(1) %a0, align 4
  ret void
}
