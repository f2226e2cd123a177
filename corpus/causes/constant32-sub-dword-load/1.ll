;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, ptr addrspace(6) %a47, i32 %a53) {
entry:
  %v57 = getelementptr i32, ptr addrspace(6) %a47, i32 %a53
  %v611 = load i32, ptr addrspace(6) %v57, align 1
  store i32 %v611, ptr addrspace(1) %a0, align 4
  ret void
}
