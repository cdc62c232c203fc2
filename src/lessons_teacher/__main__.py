from lessons_teacher.cli import main

raise SystemExit(main())
