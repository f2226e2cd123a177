;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx803
;> isel sdag
;> launch @k22
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i64 64
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

@k22.lds2 = internal addrspace(2) global [376 x i16] undef, align 16
@k22.lds64 = internal addrspace(3) global [2240 x i8] undef, align 16

define amdgpu_kernel void @k22(i64 %v71, i32 %v1) {
entry:
  %v13 = atomicrmw xchg ptr addrspace(2) @k22.lds2, i32 %v1 syncscope("agent") monotonic, align 4
  %v65 = addrspacecast ptr addrspace(3) @k22.lds64 to ptr
  %v72 = getelementptr [32 x i8], ptr %v65, i64 %v71
  store i32 1516993565, ptr %v72, align 16
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
