;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx803
;> isel sdag
;> launch @k10
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i32 1
target triple = "amdgcn-amd-amdhsa"

@k10.lds120 = internal addrspace(3) global [288 x i16] undef, align 4

define amdgpu_kernel void @k10(ptr addrspace(1) %a0, i32 %at3) {
entry:
  store i32 1516993565, ptr addrspace(3) @k10.lds120, align 1
  %at = getelementptr i8, ptr addrspace(3) @k10.lds120, i32 %at3
  %v147 = load <3 x i8>, ptr addrspace(3) %at, align 1
  store <3 x i8> %v147, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
