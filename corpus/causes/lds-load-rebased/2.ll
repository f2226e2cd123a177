;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel sdag
;> launch @k05
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 3072 fill random
;>   object o1 at 0x20000000000 size 0x10003f620 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1+36
;>   argument 2 = i64 4094
target triple = "amdgcn-amd-amdhsa"

@k05.lds2 = internal addrspace(3) global [9344 x i16] undef, align 1024

define amdgpu_kernel void @k05(ptr addrspace(1) %a0, ptr addrspace(1) %a4, i64 %v256) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v3 = getelementptr i64, ptr addrspace(3) @k05.lds2, i32 2047
  %v5 = getelementptr i8, ptr addrspace(1) %a4, i64 -28
  %v6 = zext i32 %v1 to i64
  %v11 = getelementptr i32, ptr addrspace(1) %v5, i64 %v6
  %v12 = getelementptr i8, ptr addrspace(1) %v11, i64 24
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v12, ptr addrspace(3) %v3, i32 4, i32 0, i32 0)
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v11, ptr addrspace(3) @k05.lds2, i32 4, i32 0, i32 0)
  %v246 = addrspacecast ptr addrspace(3) @k05.lds2 to ptr
  %v257 = getelementptr i32, ptr %v246, i64 %v256
  %v258 = addrspacecast ptr %v257 to ptr addrspace(3)
  %v259 = load i32, ptr addrspace(3) %v258, align 4
  store i32 %v259, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
