;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1010
;> isel sdag
;> launch @k14
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object a0 at 0x10000000000 size 4096 fill random
;>   object v124 at 0x20000000000 size 4096 fill random
;>   argument 0 = i64 &a0
;>   argument 1 = i64 &v124
;>   argument 2 = i32 4
;>   argument 3 = i32 4
target triple = "amdgcn-amd-amdhsa"

@k14.lds107 = internal addrspace(3) global [304 x i32] undef, align 16

define amdgpu_kernel void @k14(ptr addrspace(1) %a0, ptr addrspace(1) %v124, i32 %v157, i32 %v154) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v125 = trunc i32 %v1 to i16
  %v127 = getelementptr <4 x i32>, ptr addrspace(1) %v124, i16 %v125
  %v128 = getelementptr <4 x i32>, ptr addrspace(3) @k14.lds107, i32 2
  %v129 = getelementptr i8, ptr addrspace(1) %v127, i64 -1017238572
  %v130 = getelementptr [0 x i32], ptr addrspace(1) %v129, i32 0, i64 254309707
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v130, ptr addrspace(3) %v128, i32 4, i32 0, i32 0)
  %v132 = getelementptr <4 x i32>, ptr addrspace(1) %v127, i64 32
  call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v132, ptr addrspace(3) @k14.lds107, i32 4, i32 0, i32 0)
  %v155 = getelementptr [0 x i32], ptr addrspace(3) @k14.lds107, i32 0, i32 %v154
  %v158 = getelementptr i32, ptr addrspace(3) %v155, i32 %v157
  %v184 = load i32, ptr addrspace(3) %v158, align 4
  store i32 %v184, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
