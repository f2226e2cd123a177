;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel sdag
target triple = "amdgcn-amd-amdhsa"

@k06.lds2 = internal addrspace(2) global [1072 x i8] undef, align 16

define amdgpu_kernel void @k06(i32 %v1) {
entry:
  %v31 = atomicrmw add ptr addrspace(2) @k06.lds2, i32 %v1 syncscope("agent") monotonic, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
