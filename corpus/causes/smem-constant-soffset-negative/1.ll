;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel sdag
;> launch @k03
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 16 fill random
;>   object o1 at 0x20000000000 size 18424 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1+17872
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k03(ptr addrspace(1) %a0, ptr addrspace(4) %a2) {
entry:
  %v9 = insertelement <2 x ptr addrspace(4)> zeroinitializer, ptr addrspace(4) %a2, i32 0
  %v10 = getelementptr i8, <2 x ptr addrspace(4)> %v9, <2 x i64> <i64 24, i64 0>
  %v11 = extractelement <2 x ptr addrspace(4)> %v10, i32 0
  %v12 = getelementptr i64, ptr addrspace(4) %v11, i64 -2047
  %v13 = load i32, ptr addrspace(4) %v12, align 4
  store i32 %v13, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
