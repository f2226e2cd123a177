;> addrfuzz case 1
;> mtriple amdgcn-amd-amdhsa
;> mcpu gfx700
;> isel gisel
target triple = "amdgcn-amd-amdhsa"

define amdgpu_kernel void @k16(ptr addrspace(1) %a0, ptr addrspace(5) %v27) !dbg !4 {
entry:
    #dbg_value(ptr addrspace(5) %v27, !7, !DIExpression(), !8)
  call void @llvm.memcpy.p1.p5.i32(ptr addrspace(1) %a0, ptr addrspace(5) %v27, i32 4, i1 false)
  ret void
}

declare void @llvm.memcpy.p1.p5.i32(ptr addrspace(1), ptr addrspace(5), i32, i1)

!llvm.module.flags = !{!0, !1}
!llvm.dbg.cu = !{!2}

!0 = !{i32 1, !"amdhsa_code_object_version", i32 500}
!1 = !{i32 2, !"Debug Info Version", i32 3}
!2 = distinct !DICompileUnit(language: DW_LANG_C99, file: !3, isOptimized: false, runtimeVersion: 0, emissionKind: FullDebug)
!3 = !DIFile(filename: "generated.c", directory: "")
!4 = distinct !DISubprogram(name: "k16", scope: null, file: !3, type: !5, spFlags: DISPFlagDefinition, unit: !2)
!5 = !DISubroutineType(types: !6)
!6 = !{}
!7 = !DILocalVariable(name: "p31", scope: !4)
!8 = !DILocation(line: 31, scope: !4)
