;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel sdag
;> launch @k
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 4096 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0, i32 0
target triple = "amdgcn-amd-amdhsa"

@lds = internal addrspace(3) global [64 x i32] undef, align 16

define internal i32 @f(<32 x i32> %v) {
  %j = call i32 @llvm.amdgcn.readfirstlane.i32(i32 23)
  %e = extractelement <32 x i32> %v, i32 %j
  ret i32 %e
}

define amdgpu_kernel void @k(ptr addrspace(1) %out, <32 x i32> %v) {
  store i32 77, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @lds, i32 40), align 4
  %e = call i32 @f(<32 x i32> %v)
  %r = load i32, ptr addrspace(3) getelementptr (i32, ptr addrspace(3) @lds, i32 40), align 4
  store i32 %r, ptr addrspace(1) %out, align 4
  ret void
}

declare i32 @llvm.amdgcn.readfirstlane.i32(i32)
