-- The tables of nbgrader 0.9, at the revision named on the last line.
create table course (id varchar(128) not null primary key, unique (id));
create table student (
    id varchar(128) not null primary key, first_name varchar(128), last_name varchar(128),
    email varchar(128), lms_user_id varchar(128));
create table assignment (
    id varchar(32) not null primary key, name varchar(128) not null unique, duedate datetime,
    course_id varchar(128) not null references course (id));
create table notebook (
    id varchar(32) not null primary key, name varchar(128) not null,
    assignment_id varchar(32) references assignment (id), kernelspec varchar(1024),
    unique (name, assignment_id));
create table base_cell (
    id varchar(32) not null primary key, name varchar(128) not null,
    notebook_id varchar(32) not null references notebook (id), type varchar(50),
    unique (name, notebook_id, type));
create table grade_cells (
    id varchar(32) not null primary key references base_cell (id), max_score float not null,
    cell_type varchar(8) not null);
create table task_cells (
    id varchar(32) not null primary key references base_cell (id), max_score float not null,
    cell_type varchar(8) not null);
create table solution_cells (id varchar(32) not null primary key references base_cell (id));
create table source_cell (
    id varchar(32) not null primary key, name varchar(128) not null,
    cell_type varchar(8) not null, locked boolean not null, source text, checksum varchar(128),
    notebook_id varchar(32) references notebook (id), unique (name, notebook_id));
create table submitted_assignment (
    id varchar(32) not null primary key, assignment_id varchar(32) references assignment (id),
    student_id varchar(128) references student (id), timestamp datetime, extension datetime,
    unique (assignment_id, student_id));
create table submitted_notebook (
    id varchar(32) not null primary key,
    assignment_id varchar(32) references submitted_assignment (id),
    notebook_id varchar(32) references notebook (id), flagged boolean,
    late_submission_penalty float, unique (notebook_id, assignment_id));
create table grade (
    id varchar(32) not null primary key,
    notebook_id varchar(32) references submitted_notebook (id),
    cell_id varchar(32) references base_cell (id), auto_score float, manual_score float,
    extra_credit float, needs_manual_grade boolean not null, unique (cell_id, notebook_id));
create table comment (
    id varchar(32) not null primary key,
    notebook_id varchar(32) references submitted_notebook (id),
    cell_id varchar(32) references base_cell (id), auto_comment text, manual_comment text,
    unique (cell_id, notebook_id));
create table alembic_version (version_num varchar(32) not null);
insert into alembic_version values ('e43177bfe90b');
