;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel gisel
;> launch @k23
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   argument 0 = i64 13
;>   argument 1 = i64 0
target triple = "amdgcn-amd-amdhsa"

@k23.lds75 = internal addrspace(3) global [1036 x i32] undef, align 16

define amdgpu_kernel void @k23(i64 %v87, i64 %v82) {
entry:
  %v76 = addrspacecast ptr addrspace(3) @k23.lds75 to ptr
  %v83 = getelementptr i32, ptr %v76, i64 %v82
  %v88 = getelementptr i32, ptr %v83, i64 %v87
  store [4 x i64] [i64 9107321785419084621, i64 -6659919710171807825, i64 -367218801342396615, i64 -138717562886774366], ptr %v88, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
