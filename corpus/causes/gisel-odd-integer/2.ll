;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k15(ptr addrspace(5) %v191) {
entry:
  store { i8, i56 } { i8 57, i56 -15887914578877549 }, ptr addrspace(5) %v191, align 2
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
