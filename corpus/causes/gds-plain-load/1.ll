;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

@k03.lds2 = internal addrspace(2) global [1712 x i16] undef, align 1024

define amdgpu_kernel void @k03(i32 %v1) {
entry:
  %v28 = load i32, ptr addrspace(2) @k03.lds2, align 4
  %v30 = cmpxchg ptr addrspace(2) @k03.lds2, i32 %v28, i32 %v1 syncscope("agent") monotonic monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
