;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
;> launch @k01
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1792 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 10
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k01(ptr addrspace(1) %a0, i32 %a85) local_unnamed_addr {
entry:
  %v1 = tail call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v86 = icmp slt i32 %v1, %a85
  br i1 %v86, label %b87, label %b89

b87:                                              ; preds = %entry
  br label %b88

b89:                                              ; preds = %entry
  %v202 = sub i32 -864806034, -1276366422
  br label %b88

b88:                                              ; preds = %b89, %b87
  %v212.sink = phi i32 [ %v202, %b89 ], [ 0, %b87 ]
  store i32 %v212.sink, ptr addrspace(1) %a0, align 4
  ret void
}

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
