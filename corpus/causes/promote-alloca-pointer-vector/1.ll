;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1151
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(ptr addrspace(1) %a0, i32 %at) {
entry:
  %v159 = alloca [32 x i8], align 8, addrspace(5)
  %at1 = getelementptr i8, ptr addrspace(5) %v159, i32 %at
  %v163 = load <2 x ptr addrspace(5)>, ptr addrspace(5) %at1, align 8
  store <2 x ptr addrspace(5)> %v163, ptr addrspace(1) %a0, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
