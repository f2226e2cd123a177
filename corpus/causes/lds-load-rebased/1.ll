;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1030
;> isel gisel
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   object o2 at 0x30000000000 size 0x5f020 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o2
;>   argument 2 = i32 0xffe9ff6d
;>   argument 3 = i32 0x40000
;>   argument 4 = i32 14
;>   argument 5 = i32 0x100002
;>   argument 6 = i32 130
target triple = "amdgcn-amd-amdhsa"

@k01.lds32 = internal addrspace(3) global [416 x i8] undef, align 16

define amdgpu_kernel void @k01(ptr addrspace(1) %a0, ptr addrspace(1) %a33, i32 %a50, i32 %a51, i32 %a53, i32 %a57, i32 %v62) local_unnamed_addr {
entry:
  %v1 = tail call i32 @llvm.amdgcn.workitem.id.x()
  %0 = zext i32 %v1 to i64
  %1 = getelementptr i8, ptr addrspace(1) %a33, i64 %0
  %v39 = getelementptr i8, ptr addrspace(1) %1, i64 65664
  tail call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v39, ptr addrspace(3) @k01.lds32, i32 4, i32 0, i32 0)
  %v46 = getelementptr i8, ptr addrspace(1) %v39, i64 4
  tail call void @llvm.amdgcn.global.load.lds(ptr addrspace(1) %v46, ptr addrspace(3) getelementptr inbounds nuw (i8, ptr addrspace(3) @k01.lds32, i32 128), i32 4, i32 0, i32 0)
  %2 = getelementptr i32, ptr addrspace(3) @k01.lds32, i32 %a50
  %3 = getelementptr i32, ptr addrspace(3) %2, i32 %a51
  %4 = getelementptr i32, ptr addrspace(3) %3, i32 %a53
  %v56 = getelementptr i8, ptr addrspace(3) %4, i32 524292
  %v58 = getelementptr i32, ptr addrspace(3) %v56, i32 %a57
  %v63 = getelementptr i32, ptr addrspace(3) %v58, i32 %v62
  %v64 = atomicrmw xchg ptr addrspace(3) %v63, i32 %v1 syncscope("agent") monotonic, align 4
  store i32 %v64, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare void @llvm.amdgcn.global.load.lds(ptr addrspace(1), ptr addrspace(3), i32, i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
