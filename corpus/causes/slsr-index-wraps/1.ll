;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx942
;> isel sdag
;> launch @k07
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 0x4000000000 fill random
;>   object o1 at 0x20000000000 size 0x8200159009 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1+0x20400080f8
;>   argument 2 = i16 32737
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k07(ptr addrspace(1) %a0, ptr addrspace(4) %v9, i16 %v18) {
entry:
  %v19 = sext i16 %v18 to i64
  %v20 = getelementptr i32, ptr addrspace(4) %v9, i64 %v19
  %v22 = load i32, ptr addrspace(4) %v20, align 4
  %v23 = add i16 %v18, 31
  %v24 = sext i16 %v23 to i64
  %v25 = getelementptr i32, ptr addrspace(4) %v9, i64 %v24
  %v27 = load i32, ptr addrspace(4) %v25, align 4
  %v28 = sub i32 %v22, %v27
  store i32 %v28, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
