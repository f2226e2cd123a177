;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k03(ptr addrspace(1) %a0, ptr addrspace(7) %v123) {
entry:
  %v138 = load [4 x i24], ptr addrspace(7) %v123, align 4
  store [4 x i24] %v138, ptr addrspace(1) %a0, align 16
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
