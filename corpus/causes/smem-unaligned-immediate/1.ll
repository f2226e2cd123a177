;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel sdag
;> launch @k08
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2816 fill random
;>   object o2 at 0x19fffbe7fb0 size 0x80417f68 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 0x1a07ffffe77
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k08(ptr addrspace(1) %a0, i64 %v46) {
entry:
  %v47 = add i64 %v46, 1
  %v48 = inttoptr i64 %v47 to ptr addrspace(4)
  %v494 = load i32, ptr addrspace(4) %v48, align 8
  store i32 %v494, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
