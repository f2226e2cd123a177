;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx1100
;> isel sdag
;> flag -O0
;> launch @k12
;>   group-size 2 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 4480 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0
;>   argument 2 = i32 0
;>   argument 3 = i64 0
;>   argument 4 = i64 0
;>   argument 5 = i32 0
;>   argument 6 = i32 0
;>   argument 7 = i32 0
;>   argument 8 = i32 0
;>   argument 9 = i32 0
;>   argument 10 = i32 0
;>   argument 11 = i32 0
;>   argument 12 = i32 0
;>   argument 13 = i32 0
;>   argument 14 = i32 0
;>   argument 15 = i32 0
;>   argument 16 = i32 0
;>   argument 17 = i32 0
;>   argument 18 = i32 0
;>   argument 19 = i64 0
;>   argument 20 = i32 0
;>   argument 21 = i32 0
;>   argument 22 = i32 0
;>   argument 23 = i32 0
;>   argument 24 = i32 0
;>   argument 25 = i32 0
;>   argument 26 = i32 0
;>   argument 27 = i64 0
;>   argument 28 = i32 0
;>   argument 29 = i32 0
;>   argument 30 = i64 0
;>   argument 31 = i64 0
;>   argument 32 = i32 0
;>   argument 33 = i8 0
target triple = "amdgcn-amd-amdhsa"

define internal void @k12.f2(i32 %v1, i32 %a5, i32 %a15, i64 %a29, i64 %a28, i32 %a32, i32 %a35, i32 %a38, i32 %a37, i32 %a43, i32 %a48, i32 %a52, i32 %a57, i32 %a59, i32 %a61, i32 %a63, i32 %a64, ptr addrspace(1) %v69, ptr addrspace(1) %v70) {
entry:
  %v3 = call ptr addrspace(5) @llvm.stacksave.p5()
  br i1 true, label %b17, label %b18

b17:                                              ; preds = %entry
  br label %b18

b18:                                              ; preds = %b17, %entry
  call void @llvm.stackrestore.p5(ptr addrspace(5) %v3)
  ret void
}

define internal void @k12.f226(i32 %a229, i32 %v1, i64 %a235, i32 %a243, ptr addrspace(5) %v114, i32 %a251, i32 %a254, i32 %a268, i32 %a272, i32 %a277, i32 %a279, i64 %a289, i32 %a304, i32 %a314, i64 %a319, i64 %a321, ptr addrspace(1) %v327, ptr addrspace(1) %v70, i32 %a331) {
entry:
  %v227 = alloca [104 x i32], align 16, addrspace(5)
  store i32 %v1, ptr addrspace(5) %v227, align 4
  ret void
}

define amdgpu_kernel void @k12(ptr addrspace(1) %a0, i32 %a5, i32 %a15, i64 %a28, i64 %a29, i32 %a32, i32 %a35, i32 %a37, i32 %a38, i32 %a43, i32 %a48, i32 %a52, i32 %a57, i32 %a59, i32 %a61, i32 %a63, i32 %a64, i32 %a115, i32 %a229, i64 %a235, i32 %a243, i32 %a251, i32 %a254, i32 %a268, i32 %a272, i32 %a277, i32 %a279, i64 %a289, i32 %a304, i32 %a314, i64 %a319, i64 %a321, i32 %a331, i1 %v357) {
entry:
  %v114 = alloca [30 x i64], align 8, addrspace(5)
  %v1 = call i32 @llvm.amdgcn.workitem.id.x()
  %v70 = getelementptr [4 x i8], ptr addrspace(1) %a0, i32 %v1
  call void @k12.f2(i32 %v1, i32 %a5, i32 %a15, i64 %a29, i64 %a28, i32 %a32, i32 %a35, i32 %a38, i32 %a37, i32 %a43, i32 %a48, i32 %a52, i32 %a57, i32 %a59, i32 %a61, i32 %a63, i32 %a64, ptr addrspace(1) %a0, ptr addrspace(1) %v70)
  call void @k12.f226(i32 %a229, i32 %v1, i64 %a235, i32 %a243, ptr addrspace(5) %v114, i32 %a251, i32 %a254, i32 %a268, i32 %a272, i32 %a277, i32 %a279, i64 %a289, i32 %a304, i32 %a314, i64 %a319, i64 %a321, ptr addrspace(1) %a0, ptr addrspace(1) %v70, i32 %a331)
  br i1 %v357, label %b358, label %b359

b358:                                             ; preds = %entry
  br label %b359

b359:                                             ; preds = %b358, %entry
  store i32 %a115, ptr addrspace(1) %v70, align 4
  ret void
}

declare i32 @llvm.amdgcn.workitem.id.x()

declare ptr addrspace(5) @llvm.stacksave.p5()

declare void @llvm.stackrestore.p5(ptr addrspace(5))

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
