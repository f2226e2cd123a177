;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel gisel
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k06(i32 %v1, i1 %v224, ptr addrspace(7) %v222, ptr addrspace(7) %v220) {
entry:
  %v225 = select i1 %v224, ptr addrspace(7) %v220, ptr addrspace(7) %v222
  %v237 = atomicrmw or ptr addrspace(7) %v225, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}
