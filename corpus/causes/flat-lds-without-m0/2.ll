;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 3328 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

@k01.lds37 = internal addrspace(3) global [12936 x i16] undef, align 8

define amdgpu_kernel void @k01(ptr addrspace(1) %a0, i32 %a141) {
entry:
  %v140 = alloca [8 x i32], align 16, addrspace(5)
  store i32 1516993565, ptr addrspace(1) %a0, align 4
  %v38 = addrspacecast ptr addrspace(3) @k01.lds37 to ptr
  store i32 526749631, ptr %v38, align 4
  %v143 = getelementptr <4 x i32>, ptr addrspace(5) %v140, i32 %a141
  store i32 1516993565, ptr addrspace(5) %v143, align 4
  %v1442 = load i32, ptr addrspace(5) %v140, align 4
  store i32 %v1442, ptr addrspace(1) %a0, align 4
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
