;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1200
;> isel gisel
;> launch @k28
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 2304 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k28(ptr addrspace(1) %a0, i32 %v143.sink) local_unnamed_addr {
entry:
  %v1 = tail call i32 @llvm.amdgcn.mbcnt.lo(i32 -1, i32 0)
  %v61 = icmp slt i32 %v1, 14
  br i1 %v61, label %b62, label %b64

b62:                                              ; preds = %entry
  br label %b63

b64:                                              ; preds = %entry
  br label %b63

b63:                                              ; preds = %b64, %b62
  %.sink = phi i64 [ 1536, %b62 ], [ 2048, %b64 ]
  %v155 = getelementptr i8, ptr addrspace(1) %a0, i64 %.sink
  store i32 %v143.sink, ptr addrspace(1) %v155, align 4
  ret void
}

declare i32 @llvm.amdgcn.mbcnt.lo(i32, i32)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
