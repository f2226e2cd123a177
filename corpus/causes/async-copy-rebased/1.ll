;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1250
;> isel gisel
;> launch @k17
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1152 fill random
;>   object o3 at 0x20000000000 size 200 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0xfff8f0fd
;>   argument 2 = i32 0xbddae4db
;>   argument 3 = i32 4094
;>   argument 4 = i32 0xfc048
;>   argument 5 = i32 -512
;>   argument 6 = i64 &o3+0x109946c94
target triple = "amdgcn-amd-amdhsa"

@k17.lds35 = internal addrspace(3) global [112 x i32] undef, align 16

define amdgpu_kernel void @k17(ptr addrspace(1) %a0, i32 %a37, i32 %a55, i32 %v103, i32 %v97, i32 %v44, ptr addrspace(1) %v54) {
entry:
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v38 = add i32 %a37, %v1
  %v39 = getelementptr i8, ptr addrspace(3) @k17.lds35, i32 %v38
  %v45 = getelementptr i32, ptr addrspace(3) %v39, i32 %v44
  %v56 = add i32 %a55, %v1
  %v58 = add i32 %v56, -4194303
  %v61 = getelementptr i16, ptr addrspace(3) %v45, i32 232159
  %v62 = getelementptr i8, ptr addrspace(3) %v61, i32 513
  %v63 = add nsw i32 %v58, 1
  %v64 = sext i32 %v63 to i64
  %v65 = getelementptr i32, ptr addrspace(1) %v54, i64 %v64
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %v65, ptr addrspace(3) %v62, i32 0, i32 0)
  %v78 = getelementptr i32, ptr addrspace(3) @k17.lds35, i32 %v1
  %v79 = add i32 %v58, 15
  %v80 = sext i32 %v79 to i64
  %v81 = getelementptr i32, ptr addrspace(1) %v54, i64 %v80
  call void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1) %v81, ptr addrspace(3) %v78, i32 0, i32 0)
  %v98 = getelementptr i8, ptr addrspace(3) @k17.lds35, i32 %v97
  %v104 = getelementptr i32, ptr addrspace(3) %v98, i32 %v103
  %v108 = getelementptr i32, ptr addrspace(3) %v104, i32 -262113
  %v109 = load i32, ptr addrspace(3) %v108, align 4
  store i32 %v109, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.load.async.to.lds.b32(ptr addrspace(1), ptr addrspace(3), i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
