;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel sdag
;> launch @k18
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i64 0, i64 0
;>   argument 2 = i32 65532
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k18(ptr addrspace(1) %a0, ptr addrspace(8) %a22, i32 %a43) {
entry:
  %v48 = alloca ptr addrspace(7), align 32, addrspace(5)
  %v31 = addrspacecast ptr addrspace(8) %a22 to ptr addrspace(7)
  %v44 = add nuw nsw i32 %a43, 34
  %v45 = trunc i32 %v44 to i16
  %v46 = zext i16 %v45 to i32
  %v47 = getelementptr i16, ptr addrspace(7) %v31, i32 %v46
  store volatile ptr addrspace(7) %v47, ptr addrspace(5) %v48, align 32
  %v491 = load i32, ptr addrspace(5) %v48, align 32
  store i32 %v491, ptr addrspace(1) %a0, align 8
  ret void
}

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
