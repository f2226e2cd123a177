;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx900
;> isel sdag
;> flag -O0
;> launch @k27
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 1792 fill random
;>   object o12 at 0xd0000000000 size 3872 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o12, i32 0, i32 0x27000
;>   argument 2 = i64 0xffffffffffc0
;>   argument 3 = i64 0, i32 0, i32 0
;>   argument 4 = i64 0, i32 0, i32 0
;>   argument 5 = i64 &out+512
;>   argument 6 = i32 0
;>   argument 7 = i8 0
;>   argument 8 = i32 0
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k27(ptr addrspace(1) %a0, ptr addrspace(8) %a93, i48 %a94, ptr addrspace(8) %a130, ptr addrspace(8) %a134, ptr addrspace(1) %v171, i32 %v99, i1 %v138, i32 %v100) {
entry:
  %v95 = call ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8) %a93, i48 %a94)
  %v101 = call i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8) %v95, i32 %v99, i32 %v100, i32 0)
  store i32 %v101, ptr addrspace(1) %a0, align 4
  %v133 = addrspacecast ptr addrspace(8) %a130 to ptr addrspace(7)
  %v136 = addrspacecast ptr addrspace(8) %a134 to ptr addrspace(7)
  %v139 = select i1 %v138, ptr addrspace(7) %v136, ptr addrspace(7) %v133
  store ptr addrspace(7) %v139, ptr addrspace(1) %v171, align 4
  ret void
}

declare i32 @llvm.amdgcn.raw.ptr.buffer.load.i32(ptr addrspace(8), i32, i32, i32)

declare ptr addrspace(8) @llvm.ptrmask.p8.i48(ptr addrspace(8), i48)

!llvm.module.flags = !{!0}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
