;> addrfuzz case 1
;> mtriple amdgcn-mesa-mesa3d
;> mcpu gfx600
;> isel sdag
;> launch @k06
;>   group-size 1 1 1
;>   group-count 1 1 1
;>   object out at 0x10000000000 size 768 fill random
;>   object o1 at 0x20000000000 size 0x1a77b80 fill random
;>   argument 0 = i64 &out
;>   argument 1 = i64 &o1, i32 29568, i32 0x27000
;>   argument 2 = i32 0x80000002
;>   argument 3 = i32 0xc00006a4
target triple = "amdgcn-mesa-mesa3d"

define amdgpu_kernel void @k06(ptr addrspace(1) %a0, ptr addrspace(8) %a2, i32 %v8, i32 %v5) {
entry:
  %v3 = addrspacecast ptr addrspace(8) %a2 to ptr addrspace(7)
  %v6 = getelementptr i16, ptr addrspace(7) %v3, i32 %v5
  %v9 = getelementptr i8, ptr addrspace(7) %v6, i32 %v8
  %v152 = load i32, ptr addrspace(7) %v9, align 2
  store i32 %v152, ptr addrspace(1) %a0, align 4
  ret void
}
